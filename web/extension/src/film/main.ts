// An offscreen document, since a service worker cannot hold a stream. It outlives a restart of the worker.

import { answer, type FromExtension, isFromExtension, type ToFilm, workerClient } from "../messages";
import { Camera } from "./camera";

const worker = workerClient<FromExtension>();
let camera: Camera | undefined;

const handlers: ToFilm = {
  async openFilm({ streamId, size }) {
    camera = await Camera.open(streamId, size, (reason) => void worker.filmFailed(reason));
  },
  runFilm: ({ captureId, isOn }) => camera?.run(captureId, isOn),
  closeFilm: async () => camera?.close(),
};
answer((sender) => (isFromExtension(sender) ? handlers : undefined));
