"""WeChat's server APIs."""

from shoutan_common.wechat.client import WeChat, wechat_of
from shoutan_common.wechat.errors import WeChatError

__all__ = ["WeChat", "WeChatError", "wechat_of"]
