export { RecordingPage, SharedPage, ThreadPage } from "./pages";
