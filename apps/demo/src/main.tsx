import { render } from "preact";
import { App } from "./app";
import { openTable } from "./state/opening";
import { keepEditsThroughReloads } from "./state/storage";

keepEditsThroughReloads(openTable);
render(<App />, document.body);
