"""The Train page: settings, live curves, earlier runs and the experiments."""
