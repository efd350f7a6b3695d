"""What people run and query: the command line, the store, signals, summaries and the web page."""
