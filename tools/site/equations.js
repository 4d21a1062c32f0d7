// MkDocs marks each equation, and leaves its LaTeX between \( and \), or \[ and \].
for (const equation of document.querySelectorAll(".arithmatex")) {
  katex.render(equation.textContent.trim().slice(2, -2), equation, {
    displayMode: equation.tagName === "DIV",
    throwOnError: false,
  });
}
