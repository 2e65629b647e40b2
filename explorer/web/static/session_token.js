// Stores the token that identifies this tab's session, and the secret that identifies this browser's saved work.
// Sets the state `response`.
const TOKEN_KEY = "decision-tree-explorer";
const SECRET_KEY = "decision-tree-explorer-secret";
const HAS_WORK_KEY = "decision-tree-explorer-has-work";

export default function syncSessionToken({ data, setStateValue }) {
  if (data.requestId) {
    const storedToken = window.treeExplorerToken ?? readItem("sessionStorage", TOKEN_KEY);
    const hadWork = Boolean(readItem(storedToken ? "sessionStorage" : "localStorage", HAS_WORK_KEY));
    const secret = getSecret();
    setStateValue("response", { requestId: data.requestId, storedToken, secret, hadWork, isResumed: isResumed() });
  } else {
    window.treeExplorerToken = data.sessionToken;
    writeItem("sessionStorage", TOKEN_KEY, data.sessionToken);
    writeItem("sessionStorage", HAS_WORK_KEY, data.hasWork ? "1" : "");
    if (data.hasWork || data.isRecentListEmpty) writeItem("localStorage", HAS_WORK_KEY, data.hasWork ? "1" : "");
  }
  // After a long disconnection Streamlit starts a new session, which ignores widget events until its script has run.
  observeReconnection(() => setStateValue("response", { reconnectedAt: Date.now() }));
}

// The server applies a link's parameters on the first visit only, not after a reload or a reconnection.
function isResumed() {
  const navigationType = performance.getEntriesByType("navigation")[0]?.type;
  return Boolean(window.treeExplorerToken) || navigationType === "reload" || navigationType === "back_forward";
}

function getSecret() {
  const createSecret = () =>
    Array.from(crypto.getRandomValues(new Uint8Array(32)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  window.treeExplorerSecret ??= readItem("localStorage", SECRET_KEY) || createSecret();
  writeItem("localStorage", SECRET_KEY, window.treeExplorerSecret);
  return window.treeExplorerSecret;
}

// If the browser blocks storage, even reading `window[storageName]` throws. A reload then starts a new session.
function readItem(storageName, key) {
  try {
    return window[storageName].getItem(key) ?? "";
  } catch {
    return "";
  }
}

function writeItem(storageName, key, value) {
  try {
    window[storageName].setItem(key, value);
  } catch {
    // See readItem.
  }
}

function observeReconnection(onReconnect) {
  window.treeExplorerConnectionObserver?.disconnect();
  const appElement = document.querySelector("[data-test-connection-state]");
  if (!appElement) return;
  window.treeExplorerConnectionObserver = new MutationObserver(() => {
    if (appElement.dataset.testConnectionState === "CONNECTED") onReconnect();
  });
  window.treeExplorerConnectionObserver.observe(appElement, { attributeFilter: ["data-test-connection-state"] });
}
