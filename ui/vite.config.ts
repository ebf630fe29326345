import locales from "@react-aria/optimize-locales-plugin";
import tailwind from "@tailwindcss/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [tailwind(), { ...locales.vite({ locales: ["en"] }), enforce: "pre" }],
  resolve: { tsconfigPaths: true },
  server: { port: 5173, strictPort: true },
  build: {
    target: "safari16.4",
    // The CSP allows no data: addresses.
    assetsInlineLimit: 0,
    // The bundle is read from the program itself, not over a network.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    // Libraries mark files "use client", which means nothing without a server.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
