"""The features and terms of pages, as the arrays that sampling and the classifier work on."""
