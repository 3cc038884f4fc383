import { deferred } from "../../ui/deferred";

export const DeferredConnectPage = deferred(async () => (await import("./ConnectPage")).ConnectPage);
