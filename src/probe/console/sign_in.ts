import { MAX_TOKEN_LENGTH, readToken, writeToken } from "./api.ts";
import { type Child, findField, h } from "./dom.ts";
import { refresh } from "./live.ts";

/** A password field hides what a chat program or the wrong keyboard layout did to a token. */
function explainRefusal(token: string): string {
  const cause = token.length > MAX_TOKEN_LENGTH
    ? " It is far too long: something else may have been pasted."
    : /["'‘’“”„«»]/.test(token)
    ? " It has quotation marks in it: copy it without them."
    : /[^ -~]/.test(token)
    ? " It has characters in it that are not ASCII: check the keyboard's layout, or copy it again."
    : "";
  return `That token was not accepted.${cause}`;
}

/** The address stays as it is, so a link to a run leads there after the sign-in. */
export function signIn(): Child {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    writeToken(findField("token")!.value.trim());
    findField("token")!.value = "";
    refresh();
  };
  const refused = readToken();
  return h(
    "form.card.sign-in",
    { onsubmit },
    h("h1", "Sign in"),
    h("label", { for: "token" }, "The service's HOOKPROBE_TOKEN"),
    h("input", { id: "token", type: "password", autocomplete: "current-password", required: true }),
    h("button.primary", "Sign in"),
    refused && h("p.refusal", { role: "alert" }, explainRefusal(refused)),
  );
}
