// Fails if KaTeX cannot read an equation of the site in the given folder. A browser would only show it in red.
const fs = require("fs");
const path = require("path");
const site = path.resolve(process.argv[2]);
const katex = require(path.join(site, "katex/katex.js"));

const entities = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

function check(folder) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) check(file);
    if (!file.endsWith(".html")) continue;
    const equations = fs.readFileSync(file, "utf8").matchAll(/<(div|span) class="arithmatex">\\.([^<]*)\\.</g);
    for (const [, tag, html] of equations) {
      try {
        katex.renderToString(html.replace(/&\w+;/g, (name) => entities[name]), { displayMode: tag === "div" });
      } catch (error) {
        console.error(`${path.relative(site, file)}: ${error.message}`);
        process.exitCode = 1;
      }
    }
  }
}

check(site);
