"""The review page: the inbox and the library in a browser. It reads the library, and changes it through the router."""
