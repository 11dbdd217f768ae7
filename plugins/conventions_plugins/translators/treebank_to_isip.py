from conventions_plugins.translators.ldc_to_isip import LdcToIsip


class TreebankToIsip(LdcToIsip):
    """Treebank's tokens parse to the same forms as the LDC's."""

    name = "treebank-to-isip"
