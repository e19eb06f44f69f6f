"""`compare`: back ends side by side."""
