// Copies the restored text with the chosen spellings. By hand, a browser would copy every option.
const restored = document.getElementById("restored");
const button = document.getElementById("copy");

function copyChosen(event) {
  const pieces = [...restored.childNodes].map((node) => node.value ?? node.textContent);
  event.clipboardData.setData("text/plain", pieces.join(""));
  event.preventDefault();
}

// navigator.clipboard is missing over plain http, as under CGI.
button?.addEventListener("click", () => {
  document.addEventListener("copy", copyChosen);
  button.nextElementSibling.textContent = document.execCommand("copy") ? "Copied." : "The browser refused to copy.";
  document.removeEventListener("copy", copyChosen);
});
