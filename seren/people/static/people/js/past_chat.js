// A meeting's chat, on a page of its own.

import { startChat } from "./chat.js";
import { Live } from "./live.js";
import { startNotices } from "./notices.js";
import { embedded } from "./page.js";
import { callToTable } from "./table_call.js";

const meeting = embedded("meeting");
const live = new Live(embedded("state"), { source: `meetings/${meeting}/snapshot` });
startChat(live, () => meeting);
startNotices(live);
live.addEventListener("change", () => callToTable(live, meeting));
