/** A plot as the router drew it. The router escapes all text in it, and the page's policy lets no inline script run. */
export function Drawn({ html }: { html: string }) {
  // biome-ignore lint/security/noDangerouslySetInnerHtml: only the router's plotting layer writes this.
  return <div class="drawn" dangerouslySetInnerHTML={{ __html: html }} />;
}
