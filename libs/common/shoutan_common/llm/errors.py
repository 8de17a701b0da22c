"""How a model call fails, and how each provider says so."""

import re

from shoutan_common.errors import ShoutanError


class ModelError(ShoutanError):
    """The message is for users. `detail` holds the provider's own words, for the log."""

    status = 502
    outcome = "error"
    reason = "模型服务拒绝了这次请求，请管理员查看日志。"
    advice = "The provider refused the request. Check the model's name and SHOUTAN_LLM_PROVIDER."

    def __init__(self, detail: str = "", retry_after: float | None = None) -> None:
        super().__init__(self.reason)
        self.detail = detail
        self.retry_after = retry_after


class KeyRejected(ModelError):
    outcome = "key_rejected"
    reason = "模型服务的密钥无效，请管理员检查设置。"
    advice = "The model provider rejected the key. Check SHOUTAN_LLM_API_KEY."


class OutOfCredit(ModelError):
    outcome = "out_of_credit"
    reason = "模型服务的余额或额度已用完，请管理员处理。"
    advice = "The model provider's account has no credit or quota left."


class ModelDown(ModelError):
    retryable = True
    outcome = "down"
    reason = "模型服务暂时不可用。"
    advice = "The model provider is busy or out of reach. If this lasts, check SHOUTAN_LLM_BASE_URL."


class DeadlinePassed(ModelError):
    retryable = True
    outcome = "deadline"
    reason = "模型没有在时限内答完。"
    advice = "The run passed its deadline."


class ToolsUnsupported(ModelError):
    outcome = "no_tools"
    advice = "This model cannot call tools; going on without them."


class PromptTooLong(ModelError):
    outcome = "prompt_too_long"
    reason = "内容太长，超出了模型能读的长度。"
    advice = "The prompt does not fit the model's context."


class ContentRefused(ModelError):
    outcome = "content_refused"
    reason = "内容未通过模型服务的审核。"
    advice = "The provider's moderation refused the content."


class CutOff(ModelError):
    outcome = "cut_off"
    reason = "模型的输出太长，被截断了。"
    advice = "The reply reached the output cap."


class BudgetSpent(ModelError):
    reason = "今天的 AI 额度已经用完，明天恢复。"


class ModelsOff(ModelError):
    reason = "AI 功能已由管理员暂停。"


class InvalidSubmission(ModelError):
    retryable = True
    reason = "模型两次提交的内容都没有通过检查。"


# Statuses mislead: an empty balance can be 429, and "no tools" 500. So the body is read first.
_SIGNS: dict[type[ModelError], str] = {
    ToolsUnsupported: r"does not support tools|requires --enable-auto-tool-choice|requires --jinja"
    r"|unsupported param(eter)?: \W*tools|function calling is not enabled|support tool use",
    ContentRefused: r"content exists risk|data_?inspection_?failed|content_filter|code\W+1301\b",
    OutOfCredit: r"exceeded_current_quota|insufficient.(balance|quota)|arrearage"
    r"|code\W+(1113|1304|1308|1310)\b",
    PromptTooLong: r"context.(length|size|window)|code\W+1261\b",
    KeyRejected: r"invalid.api.key|code\W+100[0-4]\b",
    ModelDown: r"code\W+(1234|1302|1303|1305)\b",
}
_STATUSES: dict[int, type[ModelError]] = {401: KeyRejected, 403: KeyRejected, 402: OutOfCredit}


def classify(status: int, body: str, retry_after: float | None = None) -> ModelError:
    """Status 200 stands for an error inside a reply that began well."""
    passing = status in (200, 408, 409, 429) or status >= 500
    by_status = _STATUSES.get(status, ModelDown if passing else ModelError)
    kind = next((kind for kind, sign in _SIGNS.items() if re.search(sign, body, re.IGNORECASE)), by_status)
    return kind(f"HTTP {status}: {body[:500]}", retry_after)
