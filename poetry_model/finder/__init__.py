"""The finder of verse.

`features` describes each line, `network` scores it among its neighbours, and `poems` groups the verse.
`training` fits a network from line labels, and `adapting` lets a project's labels correct one.
"""
