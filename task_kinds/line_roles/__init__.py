"""Line roles: what each line of a page is, such as a title or verse."""
