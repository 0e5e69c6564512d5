"""The company and its market. It knows nothing of files, sockets or terminals."""
