"""What the user is shown of a model or a board: facts for any format, and the HTML report."""
