"""The attributes that a project's spans may have, and the labels of the relations between them."""
