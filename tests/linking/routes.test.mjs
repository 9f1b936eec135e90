import { block, checkCases, express } from "../support/cases.mjs";

checkCases({
  "a base class registers and mounts for its subclasses": {
    entries: ["GET /api/disks/:id", "POST /api/disks", "GET /api/users/me"],
    files: `${express}
      class Controller {
        router = express.Router();
        route(options) { this.router[options.method](options.path, options.handler.bind(this)); }
        get(path, handler) { this.route({ method: "get", path, handler }); }
        use(path, router) { this.router.use(path, router); }
      }
      class Disks extends Controller {
        constructor() { super(); this.get("/:id", this.show); this.route({ method: "post", path: "", handler: this.add }); }
        show() { ${block}; } // warning sync-call via "GET /api/disks/:id"
        add() {}
      }
      class Users extends Controller {
        constructor() { super(); this.get("/me", this.show); }
        show() {}
      }
      class Api extends Controller {
        constructor() { super(); this.use("/disks", new Disks().router); this.use("/users", new Users().router); }
      }
      app.use("/api", new Api().router);`,
  },
  "a path that leaves its slash to the prefix": {
    entries: ["POST /api/pages.list"],
    files: `${express}\napp.use("/api/", express.Router().post("pages.list", () => {}));`,
  },
  "a variadic helper": {
    entries: ["PUT /v3/posts", "DELETE /v3/topics"],
    files: `${express}
      function setUp(...args) { const [router, verb, name] = args; router[verb](\`/v3\${name}\`, args[args.length - 1]); }
      setUp(app, "put", "/posts", () => ${block}); // warning sync-call via "PUT /v3/posts"
      setUp(app, "delete", "/topics", () => {});`,
  },
  "a wrapper whose own handler calls the route's": `${express}
    function page(path, render) { app.get(path, (req, res) => res.send(render(req))); }
    page("/a", () => ${block}); // warning sync-call via "GET /a"
    page("/b", () => ${block}); // warning sync-call via "GET /b"`,
  "a table of many routes": {
    entries: Array.from({ length: 20 }, (_, at) => `GET /${at}`),
    files: `${express}
      ${Array.from({ length: 20 }, (_, at) => `function show${at}() {}`).join("\n")}
      const routes = [${Array.from({ length: 20 }, (_, at) => `{ verb: "get", path: "/${at}", show: show${at} }`)}];
      for (const { verb, path, show } of routes) app[verb](path, show);`,
  },
});
