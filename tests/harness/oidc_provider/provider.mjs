// npm's oidc-provider on loopback: node provider.mjs NODE_MODULES PUBLIC_URL CLIENT_SECRET
// Whoever has the cookie user=NAME is that user. POST /rotate replaces the signing key.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

const [modules, publicUrl, secret] = process.argv.slice(2);
const { default: Provider } = await import(`${modules}/oidc-provider/lib/index.js`);
const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const browser = {
  redirect_uris: [`${publicUrl}/auth/callback`],
  post_logout_redirect_uris: [`${publicUrl}/auth/signed-out`],
};
const groups = { mel: ["staff", "analysts"], many: [...Array.from({ length: 200 }, () => randomUUID()), "analysts"] };

function newProvider() {
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  return new Provider(issuer, {
    jwks: { keys: [key] },
    cookies: { keys: [secret] },
    clients: [
      { client_id: "history", client_secret: secret, ...browser },
      { client_id: "public", token_endpoint_auth_method: "none", ...browser },
      { client_id: "robot", client_secret: "robot", grant_types: ["client_credentials"], response_types: [] },
    ],
    pkce: { required: () => true },
    claims: { profile: ["preferred_username", "groups"], email: ["email", "email_verified"] },
    findAccount: (_, sub) => {
      const name = sub.replace("id-", "");
      const email = { email: `${name}@example.test`, email_verified: name !== "stan" };
      return { accountId: sub, claims: () => ({ sub, preferred_username: name, groups: groups[name] ?? [], ...email }) };
    },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: { getResourceServerInfo: () => ({ scope: "", accessTokenFormat: "jwt" }) },
      // The package's own pages would have a browser fetch a font.
      rpInitiatedLogout: {
        logoutSource: (context, form) => {
          context.body = `${form}<button form="op.logoutForm" name="logout" value="yes">Yes</button>`;
        },
      },
    },
    renderError: (context, error) => void (context.body = error),
  });
}

async function interact(request, response) {
  const name = /\buser=(\w+)/.exec(request.headers.cookie ?? "")?.[1];
  if (!name) return provider.interactionFinished(request, response, { error: "access_denied" });
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: `id-${name}`, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId: `id-${name}` }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

let provider = newProvider();
server.on("request", (request, response) => {
  console.log(request.method, request.url.split("?")[0]);
  if (request.url.startsWith("/interaction/")) return interact(request, response);
  if (request.url !== "/rotate") return provider.callback()(request, response);
  provider = newProvider();
  response.end();
});
console.log(`serving ${issuer}/`);
