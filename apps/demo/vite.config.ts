import { defineConfig } from "vite";

// With no `connect-src`, the browser itself refuses to send what the user has loaded anywhere.
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

export default defineConfig({
  base: "./",
  build: { assetsInlineLimit: 0, modulePreload: { polyfill: false } },
  worker: { format: "es" },
  // A worker takes its policy from its own response's header, never from the page's tag.
  preview: { host: "127.0.0.1", cors: false, headers: { "Content-Security-Policy": POLICY } },
  plugins: [
    {
      name: "content-security-policy",
      apply: "build",
      transformIndexHtml: () => [
        { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY } },
      ],
    },
  ],
});
