"""`slu eval --report`: one HTML file, with no scripts and nothing to fetch."""
