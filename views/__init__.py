"""Steps drawn as styled lines of a given size, for any terminal or document."""
