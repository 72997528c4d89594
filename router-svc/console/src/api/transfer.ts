// Moves files to and from the router.

import { bytes } from "../lib/format";
import { t } from "../words";
import { authorization, refusal, request } from "./client";
import { session } from "./session";
import type { BlobRef } from "./types";

type Sending = { method?: string; url?: string; signal?: AbortSignal; onProgress?: (share: number) => void };

/** `fetch` cannot report an upload's progress, so this uses the older interface. */
export async function upload<Answer = BlobRef>(content: Blob, sending: Sending = {}): Promise<Answer> {
  const most = session().info.max_upload_bytes;
  if (content.size > most) throw new Error(t("tooLarge", { size: bytes(content.size), most: bytes(most) }));
  const call = new XMLHttpRequest();
  call.open(sending.method ?? "POST", sending.url ?? "v1/inputs");
  for (const [name, value] of Object.entries(authorization())) call.setRequestHeader(name, value);
  call.upload.onprogress = (event) => sending.onProgress?.(event.loaded / (event.total || 1));
  sending.signal?.addEventListener("abort", () => call.abort());
  await new Promise((ended) => {
    call.onloadend = ended;
    call.send(content);
  });
  if (call.status !== 200) throw refusal(call.status, call.responseText);
  return JSON.parse(call.responseText);
}

/** A link cannot carry the token, so the file is fetched first. */
export async function download(url: string, name: string, method = "GET") {
  const content = await (await request(url, { method })).blob();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
