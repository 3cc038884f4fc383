/// <reference types="vitest/config" />
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const SERVICE = "http://127.0.0.1:4318";

/** Sets the theme and loads the font. A module runs too late, and the CSP forbids inline script. */
function beforePaint(): Plugin {
  const source = "src/ui/beforePaint.js";
  return {
    name: "before-paint",
    renderStart() {
      this.emitFile({ type: "asset", name: "early.js", source: readFileSync(source) });
    },
    transformIndexHtml(_, { bundle = {} }) {
      const built = Object.keys(bundle).find((name) => /\/early-.+\.js$/.test(name));
      return [{ tag: "script", attrs: { src: `/${built ?? source}` }, injectTo: "head" }];
    },
  };
}

/** Painting the empty page would only hold up the script. Vite drops this attribute if index.html has it. */
function noEmptyFrame(): Plugin {
  return {
    name: "no-empty-frame",
    transformIndexHtml: (html) => html.replace(/<script type="module" crossorigin src="[^"]+"/, '$& blocking="render"'),
  };
}

/** The server sends `name.gz` in place of `name` to a browser that takes it. */
function precompress(): Plugin {
  return {
    name: "precompress",
    writeBundle({ dir = "" }, bundle) {
      for (const name of Object.keys(bundle).filter((name) => /\.(js|css)$/.test(name))) {
        writeFileSync(`${dir}/${name}.gz`, gzipSync(readFileSync(`${dir}/${name}`), { level: 9 }));
      }
    },
  };
}

export default defineConfig({
  plugins: [react(), beforePaint(), noEmptyFrame(), precompress()],
  build: {
    outDir: "../backend/playhead_server/web/built",
    emptyOutDir: true,
    chunkSizeWarningLimit: 600,
    assetsDir: "static",
    // The CSP refuses fonts in data: addresses.
    assetsInlineLimit: 0,
    // The first versions with light-dark(), which the design tokens are written in.
    cssTarget: ["chrome123", "firefox125", "safari17.5"],
    license: { fileName: "static/licenses.md" },
  },
  // The tests are of pure functions, and a process for each file would take five times as long.
  test: { isolate: false, unstubEnvs: true },
  server: {
    host: "127.0.0.1",
    // The Host header is left as it is, so that it matches Origin in the CSRF check.
    proxy: { "/api": { target: SERVICE }, "/v1": { target: SERVICE }, "/login/": { target: SERVICE } },
  },
});
