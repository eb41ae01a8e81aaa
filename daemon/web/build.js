// usage: node build.js OUTPUT.cpp
// Bundles the page, and writes its files as the C++ that assets.hpp declares.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { outputFiles } = buildSync({
  entryPoints: ["src/main.tsx"],
  outdir: "bundle",
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome108", "firefox108", "safari16"],
});
const bundled = (name) => outputFiles.find(({ path }) => path.endsWith(name)).contents;

const assets = [
  ["/", "text/html; charset=utf-8", readFileSync("src/index.html")],
  ["/icon.svg", "image/svg+xml", readFileSync("src/icon.svg")],
  ["/main.css", "text/css; charset=utf-8", bundled("main.css")],
  ["/main.js", "text/javascript; charset=utf-8", bundled("main.js")],
].map(([path, type, bytes]) => {
  const escaped = Buffer.from(bytes).toString("hex").replace(/../g, "\\x$&");
  return `Asset{"${path}", "${type}", {"${escaped}", ${bytes.length}}}`;
});

writeFileSync(
  process.argv[2],
  `#include "daemon/web/assets.hpp"

std::span<const camtrig::web::Asset> camtrig::web::assets() {
  static constexpr Asset all[] = {${assets.join(",\n")}};
  return all;
}
`,
);
