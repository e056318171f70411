export const json =
  (body, status = 200) =>
  (response) =>
    response.writeHead(status).end(JSON.stringify(body));

export const hangUp = (response) => response.destroy();
