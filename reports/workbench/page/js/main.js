import { listFiles } from "./api.js";
import { tell } from "./dialog.js";
import { Workbench } from "./workbench.js";

try {
  await new Workbench(await listFiles()).start();
} catch (error) {
  tell("The workbench could not start", error.message);
}
