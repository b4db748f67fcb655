"""What differs between agent hosts. Each host is one JSON file here, and no other package names one."""
