"""Our own search: the tree, the fits that steer it, and sharing it out."""
