"""The colours that labels are given."""

# Far enough apart for most kinds of colour blindness; every span shows its label's name too.
COLOURS = ("#c8453b", "#2f7fc1", "#2e9163", "#a45cc0", "#c9820c", "#188f9c", "#c9558c", "#77802a", "#7a6ee0", "#8a7461")
