export { RecordingPage, SharedPage, ThreadPage } from "./pages";
export { isFilling } from "./queries";
