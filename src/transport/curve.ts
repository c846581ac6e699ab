import { curveKeyPair } from "zeromq";

/**
 * Any user of the machine can reach a TCP port. CURVE admits those who know the service's public
 * key, which never crosses the wire, so that key is kept as private as a password.
 */
export function createKeys(): { key: string; secretKey: string } {
  const { publicKey, secretKey } = curveKeyPair();
  return { key: publicKey, secretKey };
}

/** Options for a socket that binds. Without a key there are none. */
export function asServer(secretKey: string | undefined): object {
  return secretKey ? { curveServer: true, curveSecretKey: secretKey } : {};
}

/** Options for a socket that connects. Its own pair of keys only serves the encryption. */
export function asClient(key: string | undefined): object {
  if (!key) return {};
  const { publicKey, secretKey } = curveKeyPair();
  return { curveServerKey: key, curvePublicKey: publicKey, curveSecretKey: secretKey };
}
