"""Reports, models, graphs and tables as files."""
