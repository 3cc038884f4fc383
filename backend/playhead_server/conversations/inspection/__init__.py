"""What a recording shows when its steps are read together: context, findings, links, chat and find."""
