// Opens the session, and then shows the shell or asks for a token.

import { useEffect } from "preact/hooks";
import { hasStatus, refusals, token } from "../api/client";
import { openSession } from "../api/session";
import { keepScrollPositions } from "../lib/scroll";
import { useStore } from "../lib/store";
import { useLoad } from "../lib/useLoad";
import { Await } from "../ui/States";
import { chosenLanguage, language } from "../words";
import { Shell } from "./Shell";
import { SignIn } from "./SignIn";

function Session() {
  const loaded = useLoad(String(useStore(refusals)), openSession);
  if (hasStatus(loaded.error, 401)) return <SignIn />;
  if (loaded.data) return <Shell />;
  return (
    <main class="alone">
      <h1>Questline</h1>
      <Await loaded={loaded}>{() => null}</Await>
    </main>
  );
}

export function App() {
  useStore(chosenLanguage);
  document.documentElement.lang = language();
  useEffect(keepScrollPositions, []);
  // Nothing that one token loaded is shown to the next.
  return <Session key={useStore(token)} />;
}
