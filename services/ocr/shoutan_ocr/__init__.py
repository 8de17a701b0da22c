"""Turns pictures into tables and text."""

from shoutan_common.errors import InvalidInput


class NoTableSeen(InvalidInput):
    def __init__(self) -> None:
        super().__init__("图片里没有找到表格。请正对表格，把表头和每一行都拍清楚。")
