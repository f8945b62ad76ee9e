import { render } from 'preact';
import { isReviewer, type User } from '../users';
import { get } from './api';
import { Conversation } from './conversation';
import { ReviewPanel } from './review';

interface Desk {
  users: User[];
  modelLabel?: string;
}

/** A stand-in for signing in. */
const signIn = ({ id }: User) => void (document.cookie = `user=${id}; SameSite=Strict`);

function become(user: User) {
  signIn(user);
  location.assign('/');
}

/** The address names the chat, as `#owner/id`. Without one, it is the user's latest. */
function App({ users, modelLabel, user }: Desk & { user: User }) {
  const [ownerId, id] = location.hash.slice(1).split('/');
  const owner = users.find((one) => one.id === ownerId) ?? user;
  const chatId = id ?? localStorage.getItem(user.id) ?? 'first';
  if (owner === user) localStorage.setItem(user.id, chatId);
  return (
    <>
      <header class="row">
        <h1>Support desk</h1>
        <button onClick={() => (location.hash = `${user.id}/${crypto.randomUUID()}`)}>
          New chat
        </button>
        <nav class="row" aria-label="Sign in as">
          {users.map((one) => (
            <button aria-pressed={one === user} onClick={() => become(one)}>
              {one.name} <small>{one.role}</small>
            </button>
          ))}
        </nav>
      </header>
      <p class="banner">
        {modelLabel
          ? `Model: ${modelLabel}`
          : 'No model is configured, so a scripted model answers. The tools do real work.'}
      </p>
      <div class="columns">
        <Conversation key={`${owner.id}/${chatId}`} user={user} owner={owner} id={chatId} />
        {isReviewer(user) && <ReviewPanel />}
      </div>
    </>
  );
}

void get<Desk>('desk').then((desk) => {
  const known = desk.users.find(({ id }) => document.cookie.split('; ').includes(`user=${id}`));
  const user = known ?? (desk.users[0] as User);
  // With no redirect, a first visit keeps the chat that its address names.
  if (!known) signIn(user);
  const draw = () => render(<App {...desk} user={user} />, document.body);
  addEventListener('hashchange', draw);
  draw();
});
