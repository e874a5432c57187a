"""The frozen encoder that every job shares: windows of tokens in, token states out."""
