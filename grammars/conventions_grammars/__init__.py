"""One Lark grammar for each markup."""
