"""What a plugin needs to register itself. docs/plugins.md lists the hooks."""

from conventions.extension.hooks import Lazy, hookimpl, modules_of

__all__ = ["Lazy", "hookimpl", "modules_of"]
