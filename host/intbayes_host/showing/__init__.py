"""What the user is shown of a model: facts for any format, and the HTML report."""
