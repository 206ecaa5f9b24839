import { library } from "../../tsup.base";

export default { ...library, platform: "neutral" };
