// Builds the same resource keys as explorer/web/steps/keys.py.
export function formatKey(resourceType, nodeId, ...parameters) {
  return JSON.stringify([resourceType, nodeId, ...parameters]);
}
