// What the pages' scripts share. base.html loads it before them.

// Gives the reply's text. A failure is thrown as an Error whose message is for the user.
async function ask(address, options) {
  let reply, text;
  try {
    reply = await fetch(address, options);
    text = await reply.text();
  } catch {
    throw new Error("The panel does not answer.");
  }
  if (reply.ok) return text;
  if (reply.status === 401) throw new Error("You are signed out. Reload the page to sign in.");
  const cause = parsed(text).querySelector(".notice:not([hidden])")?.textContent;
  const isPlain = reply.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(cause ?? (isPlain ? text : `The panel answered with HTTP ${reply.status}.`));
}

function parsed(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

// An empty message hides the notice.
function showFailure(message, notice = document.getElementById("failure")) {
  notice.textContent = message;
  notice.hidden = !message;
}
